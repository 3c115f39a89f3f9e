import type { ReactNode } from 'react';

export const metadata = { title: 'Weir with Next.js' };

export default function Layout({ children }: { children: ReactNode }) {
  return (
    <html lang="en" style={{ colorScheme: 'light dark' }}>
      <body style={{ font: '16px/1.6 system-ui', maxWidth: '40rem', margin: '3rem auto', padding: '0 1rem' }}>
        {children}
      </body>
    </html>
  );
}

import { GeistMono } from 'geist/font/mono';
import { GeistSans } from 'geist/font/sans';
import type { Metadata } from 'next';
import { cookies } from 'next/headers';
import type { ReactNode } from 'react';
import { themeCookie, themeFrom } from '@/components/shell/theme.ts';
import { servedBasePath } from '@/lib/http/base-path.ts';
import './globals.css';

export const metadata: Metadata = {
  title: { default: 'Weir', template: '%s · Weir' },
  robots: { index: false },
};

export default async function RootLayout({ children }: { children: ReactNode }) {
  const theme = themeFrom((await cookies()).get(themeCookie)?.value);
  return (
    <html
      lang="en"
      data-theme={theme}
      data-base-path={servedBasePath()}
      className={`${GeistSans.variable} ${GeistMono.variable}`}
    >
      <head>
        {/* Not in `metadata`, whose tags leave the page during each navigation. */}
        <link rel="icon" type="image/svg+xml" href={`${servedBasePath()}/icon.svg`} />
      </head>
      <body className="bg-page font-sans text-ink text-sm antialiased">{children}</body>
    </html>
  );
}

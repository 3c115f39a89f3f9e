import { z } from 'zod';
import { signUp, TeamTaken } from '../../../server/sign-up';

const form = z.object({ email: z.email(), team: z.string().trim().min(1).max(100) });

const backTo = (location: string) => new Response(null, { status: 303, headers: { location } });

export async function POST(request: Request): Promise<Response> {
  const { data, error } = form.safeParse(Object.fromEntries(await request.formData()));
  if (error) return new Response(z.prettifyError(error), { status: 400 });
  try {
    await signUp(data.email, data.team);
    return backTo('/');
  } catch (error) {
    if (error instanceof TeamTaken) return backTo('/?taken=1');
    throw error;
  }
}

'use client';

import { type SubmitEvent, useEffect, useState } from 'react';
import { request } from '../data/api.ts';
import { loadPage } from '../data/base-path.ts';
import { Doorway } from '../shell/doorway.tsx';
import { Button } from '../ui/button.tsx';
import { Field, FormError, Input } from '../ui/fields.tsx';
import { Code, Sentence } from '../ui/states.tsx';
import { refusalFor } from './refusals.ts';

interface SignInScreenProps {
  destination: string;
  /** The code of a sign-in that has just failed. */
  error: string | undefined;
  /** The name of single sign-on, if that is set up. */
  provider: string | undefined;
}

/** Signs in by password or through the provider, then goes on to `destination`. */
export function SignInScreen({ destination, error, provider }: SignInScreenProps) {
  const [problem, setProblem] = useState(error === undefined ? null : refusalFor(error));
  const [busy, setBusy] = useState(false);
  // Sent before its script has loaded, the form would only reload the page and lose what was typed.
  const [ready, setReady] = useState(false);
  useEffect(() => setReady(true), []);

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    setBusy(true);
    request('POST', '/api/auth/sign-in/email', Object.fromEntries(new FormData(event.currentTarget))).then(
      () => loadPage(destination),
      (error: Error) => {
        setProblem(error.message);
        setBusy(false);
      },
    );
  }

  function goToProvider(): void {
    request<{ url: string }>('POST', '/api/auth/sign-in/oidc', { next: destination }).then(
      ({ url }) => location.assign(url),
      (error: Error) => setProblem(error.message),
    );
  }

  return (
    <Doorway title="Sign in to Weir" lead="Watch and tune your queues, groups and jobs.">
      <form method="post" onSubmit={submit} className="grid gap-4 rounded-xl border bg-card p-5">
        {problem && (
          <FormError>
            <Sentence text={problem} />
          </FormError>
        )}
        {provider && (
          <>
            <Button variant="primary" size="large" disabled={!ready} onClick={goToProvider}>
              Continue with {provider}
            </Button>
            <p className="flex items-center gap-3 text-muted text-xs before:flex-1 before:border-line before:border-t after:flex-1 after:border-line after:border-t">
              or
            </p>
          </>
        )}
        <Field label="Email">
          {(id) => (
            <Input id={id} name="email" type="email" autoComplete="username" required autoFocus={!provider} />
          )}
        </Field>
        <Field label="Password">
          {(id) => <Input id={id} name="password" type="password" autoComplete="current-password" required />}
        </Field>
        <Button
          type="submit"
          variant={provider ? 'plain' : 'primary'}
          size="large"
          busy={busy}
          disabled={!ready}
          className="mt-1"
        >
          {busy ? 'Signing in…' : 'Sign in'}
        </Button>
      </form>
      <p className="text-center text-muted leading-6">
        No account yet? On the server, run
        <br />
        <Code>weir users add EMAIL --role operator{provider && ' --sso'}</Code>
      </p>
    </Doorway>
  );
}

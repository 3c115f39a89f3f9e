const refusals = new Map([
  [
    'link',
    'That link has expired or was already used. Sign in another way, or run `weir users link` for a new one.',
  ],
  // The rest are better-auth's codes, and OAuth's own.
  [
    'signup_disabled',
    'The provider knows you, but you are not a user of Weir. Ask an admin to add your email.',
  ],
  ['account_not_linked', 'The provider has not verified your email. Verify it there, or ask an admin.'],
  ['email_not_found', 'The provider did not share your email, which Weir needs in order to know you.'],
  ['access_denied', 'The sign-in was cancelled or refused at the provider.'],
  ['state_mismatch', 'That sign-in took too long, or began at another address. Try again.'],
]);

/** Why a sign-in failed. Anyone can write the code into a link, so no text of the address is ever shown. */
export const refusalFor = (code: string): string =>
  refusals.get(code) ?? 'Single sign-on failed. Try again, or ask an admin to check its settings.';

// Next runs this before any other script of ours. The toasts and the dialogs' scroll lock add style elements of
// their own, and the first has no way to be given the content security policy's nonce.
const nonce = document.querySelector<HTMLScriptElement>('script[nonce]')?.nonce;
const createElement = document.createElement.bind(document);

document.createElement = (tag: string, options?: ElementCreationOptions) => {
  const element = createElement(tag, options);
  if (tag === 'style' && nonce) element.nonce = nonce;
  return element;
};

export {};

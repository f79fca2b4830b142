/** The key belongs to an input method. Some systems report the key that ends composition only as 229. */
export const isComposing = (event: KeyboardEvent): boolean => event.isComposing || event.keyCode === 229;

/** A fresh press of Enter: not an input method's, and not a held key's. */
export const isEnterPress = (event: KeyboardEvent): boolean =>
  event.key === 'Enter' && !event.repeat && !isComposing(event);

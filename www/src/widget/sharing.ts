/** Whether the reader lets their questions go to the author. The choice holds for every tab and visit. */

export const SHARING_KEY = 'askbook:no-reports';

/** The reader's choice, if storage would not take it. */
let unsaved: boolean | undefined;

export function shares(): boolean {
  try {
    return unsaved ?? !localStorage.getItem(SHARING_KEY);
  } catch {
    return true;
  }
}

export function toggleSharing(): void {
  unsaved = !shares();
  try {
    if (unsaved) localStorage.removeItem(SHARING_KEY);
    else localStorage.setItem(SHARING_KEY, 'true');
    unsaved = undefined;
  } catch {
    // It lasts as long as the page.
  }
}

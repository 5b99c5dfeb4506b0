const BUTTON = ".button:not(.repeatable)";

/**
 * Drops the second click of a double click that begins or ends on a button. By then the first click may have put
 * something else under the pointer, such as Withdraw in the place of Join, or a board.
 */
export function ignoreDoubleClicks() {
  let beganOnButton = false;
  function onClick(event: MouseEvent) {
    // The keyboard's clicks count as 0.
    if (event.detail === 0) return;
    const isOnButton = event.target instanceof Element && event.target.closest(BUTTON) !== null;
    if (event.detail === 1) beganOnButton = isOnButton;
    else if (beganOnButton || isOnButton) {
      event.preventDefault();
      event.stopPropagation();
    }
  }
  addEventListener("click", onClick, { capture: true });
}

import { useEffect, useRef } from "react";
import { preferences } from "../preferences/preferences";

/** Each sound's notes in hertz, and how long one rings in seconds. */
const SOUNDS = {
  move: { notes: [330], ring: 0.07 },
  start: { notes: [440, 660], ring: 0.25 },
  end: { notes: [523, 392], ring: 0.35 },
};

let audio: AudioContext | undefined;

function playSound(name: keyof typeof SOUNDS) {
  // Browsers refuse sound until the page has been used.
  if (!preferences.get().sound || ("userActivation" in navigator && !navigator.userActivation.hasBeenActive)) return;
  const context = (audio ??= new AudioContext());
  const { notes, ring } = SOUNDS[name];
  notes.forEach((frequency, index) => {
    const start = context.currentTime + index * 0.12;
    const tone = new OscillatorNode(context, { type: "triangle", frequency });
    const volume = new GainNode(context, { gain: 0 });
    volume.gain.setValueAtTime(0.25, start).exponentialRampToValueAtTime(0.001, start + ring);
    tone.connect(volume).connect(context.destination);
    tone.start(start);
    tone.stop(start + ring);
  });
}

/** Plays a sound whenever the count goes up. */
export function useSound(name: keyof typeof SOUNDS, count: number) {
  const heard = useRef(count);
  useEffect(() => {
    if (count > heard.current) playSound(name);
    heard.current = count;
  }, [name, count]);
}

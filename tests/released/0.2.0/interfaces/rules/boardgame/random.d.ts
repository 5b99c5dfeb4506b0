import type { Random } from "../game.js";
export declare function createChance(): {
    api: {
        Die: (sides?: number, count?: number) => number | number[];
        Number: () => number;
        Shuffle: <Item>(items: Item[]) => Item[];
        _private: {
            getState: () => undefined;
        };
    };
    start(random: Random): void;
    rewind(): void;
};

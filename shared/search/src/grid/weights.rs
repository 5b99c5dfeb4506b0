//! Written by `turnhall-trainer grid-tune`.

use super::features::{FEATURES, Weight};

pub(super) const WEIGHTS: [Weight; FEATURES] = [
    // One
    Weight { worth: [0, 0], promise: [7, -1] },
    // OpenOne
    Weight { worth: [0, 0], promise: [16, 5] },
    // Begun
    Weight { worth: [0, 0], promise: [0, 0] },
    // Two
    Weight { worth: [16, 5], promise: [-5, -15] },
    // OpenTwo
    Weight { worth: [33, 20], promise: [15, -1] },
    // WideTwo
    Weight { worth: [42, 10], promise: [39, 15] },
    // WidestTwo
    Weight { worth: [34, 31], promise: [62, 36] },
    // Three
    Weight { worth: [53, 46], promise: [39, 16] },
    // OpenThree
    Weight { worth: [147, 121], promise: [67, 66] },
    // WideThree
    Weight { worth: [175, 119], promise: [101, 108] },
    // Four
    Weight { worth: [211, 205], promise: [95, 82] },
    // OpenFour
    Weight { worth: [0, 510], promise: [0, 160] },
    // Five
    Weight { worth: [0, 0], promise: [0, 0] },
    // Two and Two
    Weight { worth: [-19, 1], promise: [10, 10] },
    // OpenTwo and Two
    Weight { worth: [-7, 11], promise: [9, 7] },
    // OpenTwo and OpenTwo
    Weight { worth: [-2, 20], promise: [6, 9] },
    // WideTwo and Two
    Weight { worth: [-5, 22], promise: [7, 2] },
    // WideTwo and OpenTwo
    Weight { worth: [9, 25], promise: [7, 11] },
    // WideTwo and WideTwo
    Weight { worth: [47, 67], promise: [2, 9] },
    // WidestTwo and Two
    Weight { worth: [-8, 4], promise: [4, 2] },
    // WidestTwo and OpenTwo
    Weight { worth: [17, 24], promise: [8, 12] },
    // WidestTwo and WideTwo
    Weight { worth: [61, 72], promise: [6, 7] },
    // WidestTwo and WidestTwo
    Weight { worth: [78, 70], promise: [-2, -1] },
    // Three and Two
    Weight { worth: [9, 24], promise: [10, 9] },
    // Three and OpenTwo
    Weight { worth: [-2, 13], promise: [16, 14] },
    // Three and WideTwo
    Weight { worth: [36, 44], promise: [12, 12] },
    // Three and WidestTwo
    Weight { worth: [58, 52], promise: [11, 11] },
    // Three and Three
    Weight { worth: [10, 27], promise: [12, 13] },
    // OpenThree and Two
    Weight { worth: [-14, 16], promise: [13, 9] },
    // OpenThree and OpenTwo
    Weight { worth: [84, 55], promise: [27, 16] },
    // OpenThree and WideTwo
    Weight { worth: [94, 58], promise: [24, 20] },
    // OpenThree and WidestTwo
    Weight { worth: [100, 84], promise: [16, 13] },
    // OpenThree and Three
    Weight { worth: [23, 37], promise: [19, 11] },
    // OpenThree and OpenThree
    Weight { worth: [57, 69], promise: [16, 31] },
    // WideThree and Two
    Weight { worth: [1, 26], promise: [12, 11] },
    // WideThree and OpenTwo
    Weight { worth: [119, 59], promise: [27, 25] },
    // WideThree and WideTwo
    Weight { worth: [219, 130], promise: [28, 20] },
    // WideThree and WidestTwo
    Weight { worth: [203, 98], promise: [16, 9] },
    // WideThree and Three
    Weight { worth: [132, 75], promise: [15, 16] },
    // WideThree and OpenThree
    Weight { worth: [32, 48], promise: [10, 17] },
    // WideThree and WideThree
    Weight { worth: [27, 3], promise: [-6, 0] },
    // Four and Two
    Weight { worth: [20, 42], promise: [12, 19] },
    // Four and OpenTwo
    Weight { worth: [136, 119], promise: [19, 33] },
    // Four and WideTwo
    Weight { worth: [184, 98], promise: [7, 32] },
    // Four and WidestTwo
    Weight { worth: [208, 89], promise: [-4, 25] },
    // Four and Three
    Weight { worth: [5, 62], promise: [10, 21] },
    // Four and OpenThree
    Weight { worth: [122, 139], promise: [17, 48] },
    // Four and WideThree
    Weight { worth: [-8, 62], promise: [9, 23] },
    // Four and Four
    Weight { worth: [0, 142], promise: [0, 0] },
];

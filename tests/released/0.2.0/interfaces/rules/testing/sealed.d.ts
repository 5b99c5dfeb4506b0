export declare function sealed<Result>(call: () => Result): Result;

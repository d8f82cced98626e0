/// @file
/// The contract of `row_argmax`.
#pragma once

/// Sets `columns[row]` to the column of the largest value in that row of `in`, for each of the
/// `rows` rows. Where several columns hold the largest value, the lowest of them is the answer.
///
/// `in` is a row-major matrix with `cols` columns. Both pointers are to device memory, and the
/// arrays do not overlap. `rows` may be 0, `cols` is at least 1, and neither `cols` nor
/// `rows * cols` exceeds 2^30. Values may be negative or infinite, but are never NaN. They compare
/// as floats do, so 0 and -0 tie.
///
/// Speed is measured at 16384 rows of 4096 columns, against a thread for each row. Without a GPU,
/// costs are counted at 128 rows of 4096 columns.
void row_argmax(const float* in, int* columns, int rows, int cols);

// Package sorted is the prefix-hashed sorted table, as plain bytes.
//
// Records lie in key order, in blocks of four, and an index holds each block's
// offset. A multi-level hash leads from a key's prefix to the range of records
// that share it, or to a longer prefix when too many do; bisection does the
// rest. Damaged bytes can make a reader miss, but never panic or loop.
package sorted

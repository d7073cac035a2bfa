// Package charset turns text of an unknown encoding into UTF-8, as a stream.
//
// It tells UTF-8, UTF-16, GB18030 and Windows-1252 apart by content. Text that
// reads well in none of them, or that changes its encoding midway, is refused or
// warned of, and never garbled in silence.
package charset

// Package charset turns text into UTF-8, as a stream.
//
// Unless the encoding is named, it takes Unicode, or else what the file declares, or
// else guesses between GB18030 and Windows-1252; known headings can also show Big5.
// Bytes cannot prove such a choice, so it is always reported with a sample for a person to judge.
package charset

// Package table reads and writes the tables that people keep in spreadsheets.
//
// Reading is streamed in flat memory. The form of a file is told by its
// content, and one that cannot be read for certain is refused. Writing never
// lets a user's text become a formula.
package table

// Package document reads YAML or JSON into a plain tree that keeps each value's
// line and its text as written. Aliases and merge keys are resolved, and the
// size and depth of the tree are bounded, so that a caller may walk all of it.
package document

// Package ident has the one rule for the ids that operators choose: of campaigns, tasks,
// prizes, sets, merchants, tokens and endpoints. Such an id is safe in a path and in a file's name.
package ident

import "regexp"

var pattern = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

// Valid reports whether an id has 1 to 64 ASCII letters, digits, hyphens and underscores.
func Valid(id string) bool { return pattern.MatchString(id) }

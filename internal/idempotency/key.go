// Package idempotency reads the key of a draw or a grant, as both APIs take it.
package idempotency

import "strings"

const maxKeyBytes = 128

// ParseKey takes 1 to 128 visible ASCII characters, with or without the quotes
// that the standard of the Idempotency-Key header puts around them.
func ParseKey(text string) (key string, ok bool) {
	if len(text) >= 2 && text[0] == '"' && text[len(text)-1] == '"' {
		text = text[1 : len(text)-1]
	}
	return text, text != "" && len(text) <= maxKeyBytes && !strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' })
}

package document

import (
	"fmt"
	"strings"
	"unicode"
)

// Quote returns text in double quotes that YAML and JSON read alike.
func Quote(text string) string {
	var out strings.Builder
	out.WriteByte('"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case r == '\n':
			out.WriteString(`\n`)
		case r <= 0xFFFF && !unicode.IsPrint(r):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	out.WriteByte('"')
	return out.String()
}

// QuoteIfNeeded leaves text bare where every YAML reader takes it for that text.
func QuoteIfNeeded(text string) string {
	switch strings.ToLower(text) {
	case "", "null", "true", "false", "yes", "no", "on", "off", "y", "n":
		return Quote(text)
	}
	for i, r := range text {
		inner := unicode.IsDigit(r) || strings.ContainsRune("_-./ ", r)
		if !unicode.IsLetter(r) && (i == 0 || !inner) {
			return Quote(text)
		}
	}
	if strings.HasSuffix(text, " ") || strings.Contains(text, " -") || strings.Contains(text, " .") {
		return Quote(text)
	}
	return text
}

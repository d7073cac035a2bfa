package document

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// JSON returns the node as compact JSON. Keys keep their order and numbers their
// digits; what JSON would not take for a number, such as 007, is text.
func (n *Node) JSON() (json.RawMessage, *Problem) {
	var out bytes.Buffer
	if problem := n.writeJSON(&out); problem != nil {
		return nil, problem
	}
	return out.Bytes(), nil
}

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

func (n *Node) writeJSON(out *bytes.Buffer) *Problem {
	switch n.Kind {
	case Scalar:
		return n.writeScalar(out)
	case List:
		return writeEach(out, "[]", n.Items, func(item *Node) *Problem { return item.writeJSON(out) })
	case Map:
		return writeEach(out, "{}", n.Fields, func(field Field) *Problem {
			out.WriteString(Quote(field.Key) + ":")
			return field.Value.writeJSON(out)
		})
	}
	out.WriteString("null")
	return nil
}

func writeEach[T any](out *bytes.Buffer, brackets string, items []T, write func(T) *Problem) *Problem {
	out.WriteByte(brackets[0])
	for i, item := range items {
		if i > 0 {
			out.WriteByte(',')
		}
		if problem := write(item); problem != nil {
			return problem
		}
	}
	out.WriteByte(brackets[1])
	return nil
}

func (n *Node) writeScalar(out *bytes.Buffer) *Problem {
	switch lower := strings.ToLower(n.Text); {
	case n.quoted:
		out.WriteString(Quote(n.Text))
	case lower == "true" || lower == "false":
		out.WriteString(lower)
	case slices.Contains([]string{".nan", ".inf", "+.inf", "-.inf"}, lower):
		return problemAt(n.Line, "campaign:not_json_number", "JSON has no %s; write a number, or put it in quotes", n.Text)
	case strings.IndexAny(n.Text, "-0123456789") == 0 && json.Valid([]byte(n.Text)):
		out.WriteString(n.Text)
	default:
		out.WriteString(Quote(n.Text))
	}
	return nil
}

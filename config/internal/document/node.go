package document

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Kind is the shape of a node.
type Kind int

// The shapes. Empty is a key or a dash with nothing after it.
const (
	Empty Kind = iota
	Null
	Scalar
	List
	Map
)

// Node is one value. Aliases of it share it.
type Node struct {
	Kind Kind
	Line int
	// Text is a scalar as written, less its quotes and escapes.
	Text   string
	Items  []*Node
	Fields []Field

	quoted bool
	size   int // roughly its bytes, with aliases written out
	height int
}

// Field is one key of a map, with its value.
type Field struct {
	Key   string
	Line  int
	Value *Node
}

// Fault is something wrong with the text, at a line.
type Fault struct {
	Line    int
	Message string
}

func faultf(line int, format string, args ...any) *Fault {
	return &Fault{Line: line, Message: fmt.Sprintf(format, args...)}
}

func (n *Node) hold(child *Node) {
	n.size += child.size
	n.height = max(n.height, child.height+1)
}

// JSON returns the node as compact JSON. Keys keep their order and numbers their
// digits; what JSON would not take for a number, such as 007, is text.
func (n *Node) JSON() (json.RawMessage, *Fault) {
	var out bytes.Buffer
	if fault := n.writeJSON(&out); fault != nil {
		return nil, fault
	}
	return out.Bytes(), nil
}

func (n *Node) writeJSON(out *bytes.Buffer) *Fault {
	switch n.Kind {
	case Scalar:
		return n.writeScalar(out)
	case List:
		return writeEach(out, "[]", n.Items, func(item *Node) *Fault { return item.writeJSON(out) })
	case Map:
		return writeEach(out, "{}", n.Fields, func(field Field) *Fault {
			out.WriteString(Quote(field.Key) + ":")
			return field.Value.writeJSON(out)
		})
	}
	out.WriteString("null")
	return nil
}

func writeEach[T any](out *bytes.Buffer, brackets string, items []T, write func(T) *Fault) *Fault {
	out.WriteByte(brackets[0])
	for i, item := range items {
		if i > 0 {
			out.WriteByte(',')
		}
		if fault := write(item); fault != nil {
			return fault
		}
	}
	out.WriteByte(brackets[1])
	return nil
}

func (n *Node) writeScalar(out *bytes.Buffer) *Fault {
	switch lower := strings.ToLower(n.Text); {
	case n.quoted:
		out.WriteString(Quote(n.Text))
	case lower == "true" || lower == "false":
		out.WriteString(lower)
	case slices.Contains([]string{".nan", ".inf", "+.inf", "-.inf"}, lower):
		return faultf(n.Line, "JSON has no %s; write a number, or put it in quotes", n.Text)
	case strings.IndexAny(n.Text, "-0123456789") == 0 && json.Valid([]byte(n.Text)):
		out.WriteString(n.Text)
	default:
		out.WriteString(Quote(n.Text))
	}
	return nil
}

package geojson

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/table"
)

const maxWrapperDepth = 4

// wrapper is an object around the list to read, as web services answer.
type wrapper struct {
	path   []string // the keys that lead to the list
	depth  int      // how many of them the reader is inside
	isItem func(Value) bool
}

// Unwrap looks at the start of the text for a list inside an object, as in
// {"data":{"stores":[…]}}, whose first item is one that the caller knows. If there
// is one, Next hands out its items, and Unwrap returns its keys. Call it before Next.
func (r *Reader) Unwrap(isItem func(Value) bool) (path string) {
	if c, err := r.peek(); err != nil || c != '{' {
		return "" // Next meets the same error
	}
	first, rest := cut(bytes.TrimRight(r.unread, `"`)) // the text may stop anywhere
	if next, _ := cut(rest); first.Get("features") != nil || first.Get("geometry") != nil || next.IsObject() && isItem(first) {
		return ""
	}
	r.wrapper.isItem = isItem
	r.wrapper.path = r.wrapper.findList(first, maxWrapperDepth)
	return strings.Join(r.wrapper.path, ".")
}

func (w *wrapper) findList(object Value, levels int) []string {
	for member := range object.Members() {
		if w.isList(member.Value) {
			return []string{string(member.Key)}
		}
		if levels > 1 {
			if inner := w.findList(member.Value, levels-1); inner != nil {
				return slices.Insert(inner, 0, string(member.Key))
			}
		}
	}
	return nil
}

func (w *wrapper) isList(value Value) bool {
	for item := range value.Items() {
		if item = withoutNaN(item); !item.IsObject() || !json.Valid(item) {
			return false
		} else if w.isItem(item) {
			return true
		}
	}
	return false
}

// leadsToList reports whether a member, whose value starts with c, is the list or lies around it.
func (w *wrapper) leadsToList(member Member, c byte) bool {
	return w.depth < len(w.path) && member.is(w.path[w.depth]) && (c == '[' && w.depth == len(w.path)-1 || c == '{' && w.depth < len(w.path)-1)
}

// refuseOtherList refuses a second list of places, which would otherwise be left out silently.
func (w *wrapper) refuseOtherList(member Member) error {
	if w.path == nil || !w.isList(member.Value) && w.findList(member.Value, maxWrapperDepth) == nil {
		return nil
	}
	return message.New("places:two_lists", "both %s and %s hold a list of places; join them, or remove one", table.Quote([]byte(strings.Join(w.path, "."))), table.Quote(member.Key))
}

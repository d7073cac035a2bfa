package config

import (
	"github.com/redrain/redrain/config/internal/document"
	"github.com/redrain/redrain/config/internal/spelling"
)

// ReadOutline reads a campaign file without checking its values. It refuses,
// with [Problems], only what an outline would lose: bad syntax, an unknown key,
// a list where one value belongs. Comments are not kept.
func ReadOutline(text []byte) (*Outline, error) {
	var r report
	o := NewOutline("campaign")
	if root, ok := readRoot(text, &r); ok {
		o.read(root, o.holder, "")
	}
	if r.count > 0 {
		return nil, r.problems()
	}
	return o, nil
}

func (o *Outline) read(v value, holder, prefix string) {
	object := v.object(keysOf(holder)...)
	for _, key := range keysOf(holder) {
		switch v := object.get(key); {
		case !v.given() || v.node.Kind == document.Empty:
		case key == "limits":
			o.read(v, key, key+".")
		case holdsEntries(key):
			for _, item := range v.list() {
				entry := NewOutline(key)
				entry.read(item, key, "")
				o.Entries[key] = append(o.Entries[key], entry)
			}
		case holdsList(key):
			for _, item := range v.list() {
				o.values[key] = append(o.values[key], typedText(item, key))
			}
		case key == "params" && v.node.Kind != document.Scalar:
			o.Set(key, string(v.params()))
		default:
			o.Set(prefix+key, typedText(v, key))
		}
	}
}

// typedText gives words that a form offers as choices their usual spelling.
func typedText(v value, key string) string {
	text := readOr(v, func(text string) (string, error) { return text, nil }, "")
	switch key {
	case "kind", "payout", "codes", "per", "pace":
		return spelling.Fold(text)
	case "fallback":
		if on, known := spelling.Bool(text); known {
			return map[bool]string{true: "true"}[on]
		}
	}
	return text
}

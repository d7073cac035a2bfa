package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/redrain/redrain/config/internal/document"
)

// Outline is a campaign file, or one entry of it, with its values as typed and
// unchecked. It lets a form edit a file that [Parse] would still refuse.
type Outline struct {
	// Entries holds the lists merchants, prizes and tasks, or a task's drops.
	Entries map[string][]*Outline

	holder string
	values map[string][]string // limits under keys such as "limits.wins"
}

// NewOutline returns an empty "campaign", or an empty entry for a list such as "prizes".
func NewOutline(holder string) *Outline {
	return &Outline{Entries: map[string][]*Outline{}, holder: holder, values: map[string][]string{}}
}

// Keys lists every key that takes values, whether it has any or not.
func (o *Outline) Keys() (keys []string) {
	for _, key := range keysOf(o.holder) {
		if key == "limits" {
			for _, limit := range keysOf(key) {
				keys = append(keys, key+"."+limit)
			}
		} else if !holdsEntries(key) {
			keys = append(keys, key)
		}
	}
	return keys
}

// Get returns a key's first value, or "".
func (o *Outline) Get(key string) string {
	if len(o.values[key]) == 0 {
		return ""
	}
	return o.values[key][0]
}

// Set replaces a key's values. Empty ones are left out of the file.
func (o *Outline) Set(key string, values ...string) *Outline {
	o.values[key] = slices.DeleteFunc(slices.Clone(values), func(value string) bool { return value == "" })
	return o
}

// Flat returns all values, its entries' too, by the paths that a [Problem] has.
func (o *Outline) Flat() map[string][]string {
	flat := map[string][]string{}
	o.flatten(flat, "")
	return flat
}

func (o *Outline) flatten(flat map[string][]string, prefix string) {
	for key, values := range o.values {
		if len(values) > 0 {
			flat[prefix+key] = slices.Clone(values)
		}
	}
	for list, entries := range o.Entries {
		for i, entry := range entries {
			entry.flatten(flat, fmt.Sprintf("%s%s[%d].", prefix, list, i))
		}
	}
}

// YAML writes the file.
func (o *Outline) YAML() []byte { return []byte(strings.Join(o.fields(o.holder, ""), "\n") + "\n") }

func (o *Outline) fields(holder, prefix string) (f fields) {
	for _, key := range keysOf(holder) {
		switch {
		case key == "limits":
			if limits := o.fields(key, key+"."); len(limits) > 0 {
				f.bare(key, limits.flow())
			}
		case holdsEntries(key):
			blockList(&f, key, o.Entries[key], (*Outline).entryLines)
		case holdsList(key):
			f.bare(key, flowList(o.values[key], document.QuoteIfNeeded))
		case key == "params":
			f.bare(key, paramsYAML(o.Get(key)))
		case key == "fallback" && o.Get(key) == "true":
			f.bare(key, "true")
		default:
			f.text(key, o.Get(prefix+key))
		}
	}
	return f
}

func (o *Outline) entryLines() fields {
	f := o.fields(o.holder, "")
	if o.holder == "tasks" && len(f) > 0 {
		return f
	}
	return fields{f.flow()}
}

// paramsYAML keeps what is no map as text, for Parse to refuse in its place.
func paramsYAML(typed string) string {
	if typed == "" {
		return ""
	}
	if node, faults := document.Read([]byte(typed)); len(faults) == 0 && node.Kind == document.Map {
		if params, fault := node.JSON(); fault == nil {
			return string(params)
		}
	}
	return document.Quote(typed)
}

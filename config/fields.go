package config

import (
	"strconv"
	"strings"
	"time"

	"github.com/redrain/redrain/config/internal/document"
)

// fields gathers the "key: value" lines of a YAML map, and leaves out zero values.
type fields []string

func (f *fields) bare(key, yaml string) {
	if yaml != "" {
		*f = append(*f, key+": "+yaml)
	}
}

func (f *fields) text(key, text string) {
	if text != "" {
		f.bare(key, document.QuoteIfNeeded(text))
	}
}

func (f *fields) count(key string, count int64) {
	if count != 0 {
		f.bare(key, strconv.FormatInt(count, 10))
	}
}

func (f *fields) duration(key string, d time.Duration) {
	if d != 0 {
		f.bare(key, formatDuration(d))
	}
}

func (f *fields) idAndName(id, name string) {
	f.text("id", id)
	if name != id {
		f.text("name", name)
	}
}

func (f fields) flow() string { return "{" + strings.Join(f, ", ") + "}" }

func flowList[T any](items []T, format func(T) string) string {
	if len(items) == 0 {
		return ""
	}
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = format(item)
	}
	return "[" + strings.Join(texts, ", ") + "]"
}

func blockList[T any](f *fields, key string, items []T, lines func(T) fields) {
	if len(items) > 0 {
		*f = append(*f, key+":")
	}
	for _, item := range items {
		indent := "  - "
		for _, line := range lines(item) {
			*f = append(*f, indent+line)
			indent = "    "
		}
	}
}

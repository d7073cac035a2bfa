package console

import (
	"encoding/json"
	"fmt"
	"html/template"
	"net/url"
	"strings"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/web"
)

// functions are those of every template.
func functions(language *web.Language) template.FuncMap {
	return template.FuncMap{
		"t": language.T,
		// word translates a value of the data, such as a status or a role.
		"word":   func(value any) string { return language.Lookup(fmt.Sprint(value)) },
		"number": func(n any) string { return language.T("%d", n) },
		"money":  func(minor int64, code string, decimals int) string { return money(language, minor, code, decimals) },
		"moment": moment,
		// segment makes any id safe as one part of a path.
		"segment": url.PathEscape,
		// json is for data attributes, from which scripts read.
		"json": func(value any) (string, error) {
			text, err := json.Marshal(value)
			return string(text), err
		},
	}
}

// money writes an amount that is not negative, such as "1,500.00 CNY".
func money(language *web.Language, minor int64, code string, decimals int) string {
	_, fraction, _ := strings.Cut(config.Currency{Decimals: decimals}.Format(minor), ".")
	for range decimals {
		minor /= 10
	}
	return strings.TrimSpace(strings.TrimSuffix(language.T("%d", minor)+"."+fraction, ".") + " " + code)
}

// moment shows a time in UTC, which console.js turns into the reader's own.
func moment(t time.Time) template.HTML {
	t = t.UTC()
	return template.HTML(`<time datetime="` + t.Format(time.RFC3339) + `">` + t.Format(time.DateTime) + ` UTC</time>`)
}

package rest

import (
	"math"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// field is a struct's field as the outside knows it.
type field struct {
	reflect.StructField
	name     string
	optional bool
}

// fieldsOf lists the fields that have a tag, those of embedded structs among them.
func fieldsOf(t reflect.Type, tag string) (fields []field) {
	for _, f := range reflect.VisibleFields(t) {
		if name, options, _ := strings.Cut(f.Tag.Get(tag), ","); name != "" && name != "-" {
			fields = append(fields, field{f, name, strings.Contains(options, "omit")})
		}
	}
	return fields
}

func findField(fields []field, name string) (field, error) {
	if i := slices.IndexFunc(fields, func(f field) bool { return f.name == name }); i >= 0 {
		return fields[i], nil
	}
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.name
	}
	return field{}, invalid(name, "is unknown; this route takes %v there", names)
}

// setPathValues reports false for a path that matches only once it is tidied.
func setPathValues(r *http.Request, pattern string) bool {
	parts, sent := strings.Split(pattern, "/"), strings.Split(r.URL.EscapedPath(), "/")
	if len(parts) != len(sent) {
		return false
	}
	for i, part := range parts {
		value, err := url.PathUnescape(sent[i])
		if err != nil || !utf8.ValidString(value) {
			return false
		}
		if strings.HasPrefix(part, "{") {
			r.SetPathValue(strings.Trim(part, "{}"), value)
		}
	}
	return true
}

func readInput(w http.ResponseWriter, r *http.Request, in reflect.Value, limitBytes int64) error {
	for _, f := range fieldsOf(in.Type(), "path") {
		if err := setText(in, f, r.PathValue(f.name)); err != nil {
			return err
		}
	}
	if err := readQuery(r.URL.RawQuery, in); err != nil || r.Method == http.MethodGet {
		return err
	}
	if f, ok := streamField(in.Type()); ok {
		return openStream(w, r, in.FieldByIndex(f.Index), limitBytes)
	}
	return readBody(w, r, in, limitBytes)
}

func readQuery(raw string, in reflect.Value) error {
	query, err := url.ParseQuery(raw)
	if err != nil {
		return invalid("query", "must be percent-encoded pairs, joined by &")
	}
	for name, values := range query {
		f, err := findField(fieldsOf(in.Type(), "query"), name)
		if err != nil {
			return err
		}
		if len(values) > 1 {
			return invalid(name, "is given twice")
		}
		if err := setText(in, f, values[0]); err != nil {
			return err
		}
	}
	return nil
}

func setText(in reflect.Value, f field, text string) error {
	switch value := in.FieldByIndex(f.Index); {
	case !utf8.ValidString(text):
		return invalid(f.name, "must be UTF-8")
	case value.CanInt():
		n, err := strconv.ParseInt(text, 10, f.Type.Bits())
		if err != nil {
			return invalid(f.name, "must be a whole number")
		}
		value.SetInt(n)
	case value.CanFloat():
		x, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
			return invalid(f.name, "must be a number")
		}
		value.SetFloat(x)
	case value.Kind() == reflect.Bool:
		if text != "true" && text != "false" {
			return invalid(f.name, "must be true or false")
		}
		value.SetBool(text == "true")
	default:
		value.SetString(text)
	}
	return nil
}

package rest

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"math"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

func readInput(w http.ResponseWriter, r *http.Request, in reflect.Value, limitBytes int64) error {
	for _, f := range fieldsOf(in.Type(), "path") {
		if err := setText(in, f, r.PathValue(f.name)); err != nil {
			return err
		}
	}
	if err := readHeaders(r.Header, in); err != nil {
		return err
	}
	if err := readQuery(r.URL.RawQuery, in); err != nil || r.Method == http.MethodGet {
		return err
	}
	streams := fieldsOf(in.Type(), "body")
	if len(streams) == 0 {
		return readBody(w, r, in, limitBytes)
	}
	if r.ContentLength > limitBytes {
		return tooLarge(limitBytes)
	}
	in.FieldByIndex(streams[0].Index).Set(reflect.ValueOf(Stream(w, r, limitBytes)))
	return nil
}

func readHeaders(header http.Header, in reflect.Value) error {
	for _, f := range fieldsOf(in.Type(), "header") {
		values := header.Values(f.name)
		if len(values) != 1 {
			return invalid(f.name, "is required as a header, once")
		}
		if err := setText(in, f, values[0]); err != nil {
			return err
		}
	}
	return nil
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
		if len(values) > 1 && f.Type.Kind() != reflect.Slice {
			return invalid(name, "is given twice")
		}
		for _, value := range values {
			if err := setText(in, f, value); err != nil {
				return err
			}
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
	case value.Kind() == reflect.Slice:
		value.Set(reflect.Append(value, reflect.ValueOf(text)))
	default:
		value.SetString(text)
	}
	return nil
}

// readBody treats an empty body as an empty object.
func readBody(w http.ResponseWriter, r *http.Request, in reflect.Value, limitBytes int64) error {
	text, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limitBytes))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return tooLarge(limitBytes)
	}
	if text = bytes.TrimSpace(text); len(text) == 0 {
		text = []byte("{}")
	}
	if err != nil || text[0] != '{' || !json.Valid(text) || !utf8.Valid(text) {
		return invalid("body", "must be one JSON object, in UTF-8")
	}
	fields := fieldsOf(in.Type(), "json")
	seen, err := readMembers(text, fields, in)
	if err != nil {
		return err
	}
	for _, f := range fields {
		if !f.optional && !seen[f.name] {
			return invalid(f.name, "is required")
		}
	}
	return nil
}

// readMembers decodes one member at a time, since encoding/json would accept a
// repeated name, and one in the wrong case.
func readMembers(object []byte, fields []field, in reflect.Value) (seen map[string]bool, err error) {
	decoder := json.NewDecoder(bytes.NewReader(object))
	decoder.DisallowUnknownFields()
	if _, err := decoder.Token(); err != nil {
		return nil, err
	}
	for seen = map[string]bool{}; decoder.More(); {
		token, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		name, _ := token.(string)
		f, err := findField(fields, name)
		if err != nil {
			return nil, err
		}
		if seen[name] {
			return nil, invalid(name, "is given twice")
		}
		seen[name] = true
		if decoder.Decode(in.FieldByIndex(f.Index).Addr().Interface()) != nil {
			return nil, invalid(name, "must be a valid %s", jsonType(f.Type))
		}
	}
	return seen, nil
}

// field is a struct's field with the name that a tag gives it.
type field struct {
	reflect.StructField
	name     string
	optional bool // in JSON
	required bool // in a query
}

// fieldsOf lists the fields that have a tag, those of embedded structs among them.
func fieldsOf(t reflect.Type, tag string) (fields []field) {
	for _, f := range reflect.VisibleFields(t) {
		if name, options, _ := strings.Cut(f.Tag.Get(tag), ","); name != "" && name != "-" {
			fields = append(fields, field{f, name, strings.Contains(options, "omit"), options == "required"})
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
	if len(names) == 0 {
		return field{}, invalid(name, "is unknown; this route takes none there")
	}
	return field{}, invalid(name, "is unknown; this route takes %v there", names)
}

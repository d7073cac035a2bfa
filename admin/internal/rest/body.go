package rest

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"reflect"
	"unicode/utf8"
)

const defaultBodyBytes = 64 << 10

// readBody takes no body for an empty object.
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

// readMembers goes one by one, since encoding/json would overlook a repeated
// name and one in the wrong case.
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
			return nil, invalid(name, "must be a valid %s", schemaOf(f.Type).Type)
		}
	}
	return seen, nil
}

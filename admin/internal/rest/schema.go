package rest

import (
	"encoding"
	"encoding/json"
	"reflect"
	"time"
)

// schema is a Schema Object of OpenAPI 3.0.
type schema struct {
	Ref         string            `json:"$ref,omitempty"`
	Title       string            `json:"title,omitempty"`
	Description string            `json:"description,omitempty"`
	Type        string            `json:"type,omitempty"`
	Format      string            `json:"format,omitempty"`
	Nullable    bool              `json:"nullable,omitempty"`
	Required    []string          `json:"required,omitempty"`
	Properties  map[string]schema `json:"properties,omitempty"`
	Items       *schema           `json:"items,omitempty"`
	Values      *schema           `json:"additionalProperties,omitempty"`
}

// schemaOf says how encoding/json writes a type, which must not contain itself.
// It panics on a type that it does not know, when the routes are first described.
func schemaOf(t reflect.Type) schema {
	switch t {
	case reflect.TypeFor[time.Time]():
		return schema{Type: "string", Format: "date-time"}
	case reflect.TypeFor[json.RawMessage](), reflect.TypeFor[Description]():
		return schema{Nullable: true}
	}
	if t.Kind() != reflect.Pointer && t.Implements(reflect.TypeFor[encoding.TextMarshaler]()) {
		return schema{Type: "string"}
	}
	switch t.Kind() {
	case reflect.String:
		return schema{Type: "string"}
	case reflect.Bool:
		return schema{Type: "boolean"}
	case reflect.Int, reflect.Int64:
		return schema{Type: "integer", Format: "int64"}
	case reflect.Float64:
		return schema{Type: "number"}
	case reflect.Slice, reflect.Array:
		return schema{Type: "array", Items: new(schemaOf(t.Elem()))}
	case reflect.Map:
		return schema{Type: "object", Values: new(schemaOf(t.Elem()))}
	case reflect.Pointer:
		s := schemaOf(t.Elem())
		s.Nullable = true
		return s
	case reflect.Struct:
		return objectSchema(t)
	}
	panic("no schema for " + t.String())
}

func objectSchema(t reflect.Type) schema {
	object := schema{Title: t.Name(), Type: "object", Properties: map[string]schema{}}
	for _, f := range fieldsOf(t, "json") {
		property := schemaOf(f.Type)
		property.Description = f.Tag.Get("doc")
		object.Properties[f.name] = property
		if !f.optional {
			object.Required = append(object.Required, f.name)
		}
	}
	return object
}

package rest

import (
	"cmp"
	"encoding"
	"encoding/json"
	"reflect"
	"strings"
	"time"
)

// Vocabulary is what a description needs to know, and Go's types do not say.
type Vocabulary struct {
	// Names holds the name of a schema by its Go type, such as "codes.Report", where that is not the type's own.
	Names map[string]string
	Enums []Enum
}

// Enum is a list of known values. A request must keep to it. An answer is
// described as one of them or any string, so that a later release can add more.
type Enum struct {
	Name   string
	Values []string
	// Of lists what has these values: a type, as "config.Kind", or a type's field or parameter, as "support.Order.kind".
	Of []string
}

// schema is a Schema Object of OpenAPI 3.1.
type schema struct {
	Ref         string            `json:"$ref,omitempty"`
	Title       string            `json:"title,omitempty"`
	Description string            `json:"description,omitempty"`
	Type        types             `json:"type,omitempty"`
	Format      string            `json:"format,omitempty"`
	Enum        []string          `json:"enum,omitempty"`
	AnyOf       []schema          `json:"anyOf,omitempty"`
	Required    []string          `json:"required,omitempty"`
	Properties  map[string]schema `json:"properties,omitempty"`
	Items       *schema           `json:"items,omitempty"`
	Values      *schema           `json:"additionalProperties,omitempty"`
}

// types is written as a list only if it has several.
type types []string

func (t types) MarshalJSON() ([]byte, error) {
	if len(t) == 1 {
		return json.Marshal(t[0])
	}
	return json.Marshal([]string(t))
}

func refTo(name string) schema { return schema{Ref: "#/components/schemas/" + name} }

func (s schema) orNull() schema {
	if s.Type == nil {
		return schema{AnyOf: []schema{s, {Type: types{"null"}}}}
	}
	s.Type = types{s.Type[0], "null"}
	return s
}

// direction says whether a value is sent to the server or by it.
type direction int

const (
	inRequest direction = iota
	inAnswer
)

// schemas describes Go types, and collects the schemas that have names.
type schemas struct {
	Vocabulary
	named  map[string]schema
	owners map[string]reflect.Type // by the schema's name
	enumOf map[string]Enum         // by an entry of Enum.Of
	used   map[string]bool         // likewise
}

func newSchemas(v Vocabulary) *schemas {
	all := &schemas{v, map[string]schema{}, map[string]reflect.Type{}, map[string]Enum{}, map[string]bool{}}
	for _, enum := range v.Enums {
		all.named[enum.Name] = schema{Type: types{"string"}, Enum: enum.Values}
		for _, holder := range enum.Of {
			all.enumOf[holder] = enum
		}
	}
	return all
}

func (all *schemas) checkEnumsAreUsed() {
	for holder, enum := range all.enumOf {
		if !all.used[holder] {
			panic("no route has " + holder + ", which the enum " + enum.Name + " names")
		}
	}
}

// packedMap is a comparable type that JSON shows as its map.
type packedMap interface {
	json.Marshaler
	Map() map[string]string
}

// jsonType says what encoding/json makes of a type. It panics on one that it does not know.
func jsonType(t reflect.Type) string {
	switch {
	case t.Kind() == reflect.Pointer:
		return jsonType(t.Elem())
	case t.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		return "string"
	case t.Implements(reflect.TypeFor[packedMap]()):
		return "object"
	}
	switch t.Kind() {
	case reflect.String:
		return "string"
	case reflect.Bool:
		return "boolean"
	case reflect.Int, reflect.Int64:
		return "integer"
	case reflect.Float64:
		return "number"
	case reflect.Slice, reflect.Array:
		return "array"
	case reflect.Map, reflect.Struct:
		return "object"
	}
	panic("no schema for " + t.String())
}

// of describes a type, which must not contain itself.
func (all *schemas) of(t reflect.Type, d direction) schema {
	if s, ok := all.ofEnum(t.String(), d); ok {
		return s
	}
	s := schema{Type: types{jsonType(t)}}
	switch {
	case t.Kind() == reflect.Pointer:
		return all.of(t.Elem(), d)
	case t == reflect.TypeFor[json.RawMessage](), t == reflect.TypeFor[Description]():
		return schema{}
	case t == reflect.TypeFor[time.Time]():
		s.Format = "date-time"
	case t.Implements(reflect.TypeFor[packedMap]()):
		return all.of(reflect.TypeFor[map[string]string](), d)
	case s.Type[0] == "integer":
		s.Format = "int64"
	case s.Type[0] == "array":
		s.Items = new(all.of(t.Elem(), d))
	case t.Kind() == reflect.Map:
		s.Values = new(all.of(t.Elem(), d))
	case s.Type[0] == "object" && t.Name() != "":
		return all.ofNamedStruct(t, d)
	case s.Type[0] == "object":
		return all.ofStruct(t, d)
	}
	return s
}

func (all *schemas) ofEnum(holder string, d direction) (_ schema, ok bool) {
	enum, ok := all.enumOf[holder]
	if !ok {
		return schema{}, false
	}
	all.used[holder] = true
	if d == inRequest {
		return refTo(enum.Name), true
	}
	return schema{AnyOf: []schema{refTo(enum.Name), {Type: types{"string"}}}}, true
}

func (all *schemas) ofNamedStruct(t reflect.Type, d direction) schema {
	title := cmp.Or(all.Names[t.String()], t.Name())
	name := strings.ToUpper(title[:1]) + title[1:]
	if _, taken := all.named[name]; !taken {
		all.named[name], all.owners[name] = schema{}, t // so that none of its fields can take the name
		object := all.ofStruct(t, d)
		object.Title = title
		all.named[name] = object
	}
	if all.owners[name] != t {
		panic("two schemas are named " + name + "; rename " + t.String() + " or the other in the vocabulary")
	}
	return refTo(name)
}

func (all *schemas) ofStruct(t reflect.Type, d direction) schema {
	object := schema{Type: types{"object"}, Properties: map[string]schema{}}
	for _, f := range fieldsOf(t, "json") {
		property := all.ofField(t, f, d)
		// An optional pointer is left out when it is nil, and a request's only tells nothing from zero.
		if f.Type.Kind() == reflect.Pointer && !f.optional && d == inAnswer {
			property = property.orNull()
		}
		property.Description = f.Tag.Get("doc")
		object.Properties[f.name] = property
		if !f.optional {
			object.Required = append(object.Required, f.name)
		}
	}
	return object
}

func (all *schemas) ofField(t reflect.Type, f field, d direction) schema {
	if embedded := f.Index[:len(f.Index)-1]; len(embedded) > 0 {
		t = t.FieldByIndex(embedded).Type
	}
	s, ok := all.ofEnum(t.String()+"."+f.name, d)
	switch {
	case !ok:
		s = all.of(f.Type, d)
		if choices, listed := f.Tag.Lookup("choices"); listed { // of one parameter, and so without a name
			s.Enum = strings.Fields(choices)
		}
	case f.Type.Kind() == reflect.Slice:
		return schema{Type: types{"array"}, Items: &s}
	}
	return s
}

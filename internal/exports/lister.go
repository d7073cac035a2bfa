package exports

import (
	"fmt"
	"go/types"
	"strings"
)

type lister struct {
	module string
	seen   map[*types.TypeName]bool
	lines  map[string]bool
}

func (l *lister) add(format string, args ...any) { l.lines[fmt.Sprintf(format, args...)] = true }

func (l *lister) path(p *types.Package) string { return strings.TrimPrefix(p.Path(), l.module) }

func (l *lister) object(o types.Object) {
	name := l.path(o.Pkg()) + "." + o.Name()
	switch o := o.(type) {
	case *types.Const:
		l.add("%s const %s = %s", name, l.spell(o.Type()), o.Val().ExactString())
	case *types.Var:
		l.add("%s var %s", name, l.spell(o.Type()))
	case *types.Func:
		l.add("%s %s", name, l.spell(o.Type()))
	case *types.TypeName:
		if o.IsAlias() {
			l.add("%s = %s", name, l.spell(types.Unalias(o.Type())))
		} else {
			l.named(o.Type().(*types.Named))
		}
	}
}

// named also lists the internal types that the API hands out, whose members users can reach.
// A database is only ever handed in.
func (l *lister) named(t *types.Named) {
	o := t.Obj()
	if l.seen[o] || o.Pkg() == nil || !strings.HasPrefix(o.Pkg().Path(), l.module) || l.path(o.Pkg()) == "internal/sqldb" {
		return
	}
	l.seen[o] = true
	name, receiver := l.path(o.Pkg())+"."+o.Name(), types.Type(types.NewPointer(t))
	switch u := t.Underlying().(type) {
	case *types.Struct:
		l.add("%s struct", name)
		if types.Comparable(t) { // a new slice or map among its fields would break users' ==
			l.add("%s comparable", name)
		}
		l.fields(name, u)
	case *types.Interface: // on one line, since a new method breaks whoever implements it
		l.add("%s %s", name, l.spell(u))
		return
	default:
		l.add("%s type %s", name, l.spell(u))
	}
	byValue := types.NewMethodSet(t)
	for method := range types.NewMethodSet(receiver).Methods() {
		if m := method.Obj(); m.Exported() && byValue.Lookup(nil, m.Name()) != nil {
			l.add("%s.%s method %s", name, m.Name(), l.spell(m.Type()))
		} else if m.Exported() {
			l.add("%s.%s *method %s", name, m.Name(), l.spell(m.Type()))
		}
	}
}

func (l *lister) fields(owner string, s *types.Struct) {
	for field := range s.Fields() {
		inner, isStruct := field.Type().Underlying().(*types.Struct)
		switch {
		case field.Exported() && field.Embedded():
			l.add("%s.%s embedded %s", owner, field.Name(), l.spell(field.Type()))
		case field.Exported():
			l.add("%s.%s field %s", owner, field.Name(), l.spell(field.Type()))
		case field.Embedded() && isStruct:
			l.fields(owner, inner)
		}
	}
}

// spell writes a type without the names of parameters, which are no promise, and lists the types in it.
func (l *lister) spell(t types.Type) string {
	switch t := t.(type) {
	case *types.Signature:
		text := "func(" + l.tuple(t.Params()) + ")"
		if t.Variadic() {
			text = strings.TrimSuffix(text, ")") + "...)"
		}
		if t.Results().Len() > 0 {
			text += " (" + l.tuple(t.Results()) + ")"
		}
		return text
	case *types.Named:
		l.named(t.Origin())
		for argument := range t.TypeArgs().Types() {
			l.spell(argument)
		}
	case *types.Map:
		l.spell(t.Key())
		l.spell(t.Elem())
	case interface{ Elem() types.Type }:
		l.spell(t.Elem())
	}
	return types.TypeString(t, l.path)
}

func (l *lister) tuple(t *types.Tuple) string {
	var parts []string
	for v := range t.Variables() {
		parts = append(parts, l.spell(v.Type()))
	}
	return strings.Join(parts, ", ")
}

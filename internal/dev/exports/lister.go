package exports

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// unnamed stands for a type that other modules can reach but not name.
const unnamed = "_"

// lister writes the API as other modules spell it, so that no line changes when an
// internal type moves or is renamed. A type with an exported alias goes by that
// name. Any other has its members listed under each place that hands it out or takes it.
type lister struct {
	module string
	names  map[*types.TypeName]string
	// entered holds the unnamed types that are being listed, since one may lead back to itself.
	entered []*types.TypeName
	lines   map[string]bool
}

func (l *lister) add(format string, args ...any) { l.lines[fmt.Sprintf(format, args...)] = true }

func (l *lister) path(p *types.Package) string { return strings.TrimPrefix(p.Path(), l.module) }

func (l *lister) nameOf(o types.Object) string { return l.path(o.Pkg()) + "." + o.Name() }

func (l *lister) isOurs(o *types.TypeName) bool {
	return o.Pkg() != nil && strings.HasPrefix(o.Pkg().Path(), l.module)
}

// learnName takes the exported objects in order. A type's own name wins over an alias, and an earlier alias over a later one.
func (l *lister) learnName(o types.Object) {
	declared, isType := o.(*types.TypeName)
	t, isNamed := types.Unalias(o.Type()).(*types.Named)
	if isType && isNamed && l.isOurs(t.Obj()) && t.TypeArgs().Len() == 0 && (!declared.IsAlias() || l.names[t.Obj()] == "") {
		l.names[t.Obj()] = l.nameOf(o)
	}
}

func (l *lister) object(o types.Object) {
	switch name := l.nameOf(o); o := o.(type) {
	case *types.Const:
		l.add("%s const %s = %s", name, l.spell(name, o.Type()), o.Val().ExactString())
	case *types.Var:
		l.add("%s var %s", name, l.spell(name, o.Type()))
	case *types.Func:
		l.add("%s %s", name, l.spell(name, o.Type()))
	case *types.TypeName:
		if t, ok := types.Unalias(o.Type()).(*types.Named); ok && l.names[t.Obj()] == name {
			l.members(name, t)
		} else {
			l.add("%s = %s", name, l.spell(name, o.Type()))
		}
	}
}

func (l *lister) members(name string, t *types.Named) {
	switch u := t.Underlying().(type) {
	case *types.Struct:
		l.add("%s struct", name)
		if types.Comparable(t) { // a new slice or map among its fields would break users' ==
			l.add("%s comparable", name)
		}
		l.fields(name, u)
	case *types.Interface: // on one line, since a new method breaks whoever implements it
		l.add("%s %s", name, l.spell(name, u))
		return
	default:
		l.add("%s type %s", name, l.spell(name+"[]", u))
	}
	byValue := types.NewMethodSet(t)
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		m, kind := method.Obj(), "method"
		if !m.Exported() {
			continue
		}
		if byValue.Lookup(nil, m.Name()) == nil {
			kind = "*method"
		}
		at := name + "." + m.Name()
		l.add("%s %s %s", at, kind, l.spell(at, m.Type()))
	}
}

func (l *lister) fields(owner string, s *types.Struct) {
	for field := range s.Fields() {
		inner, isStruct := field.Type().Underlying().(*types.Struct)
		switch at := owner + "." + field.Name(); {
		case field.Exported() && field.Embedded():
			l.add("%s embedded %s", at, l.spell(at, field.Type()))
		case field.Exported():
			l.add("%s field %s", at, l.spell(at, field.Type()))
		case field.Embedded() && isStruct:
			l.fields(owner, inner)
		}
	}
}

// spell writes the type that stands at a place, without the names of parameters, which are no promise.
func (l *lister) spell(at string, t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		return l.spellNamed(at, t)
	case *types.Pointer:
		return "*" + l.spell(at, t.Elem())
	case *types.Slice:
		return "[]" + l.spell(at, t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), l.spell(at, t.Elem()))
	case *types.Chan:
		return [...]string{types.SendRecv: "chan ", types.SendOnly: "chan<- ", types.RecvOnly: "<-chan "}[t.Dir()] + l.spell(at, t.Elem())
	case *types.Map:
		return "map[" + l.spell(at+"[key]", t.Key()) + "]" + l.spell(at, t.Elem())
	case *types.Signature:
		return l.spellSignature(at, t)
	case *types.Interface:
		var methods []string
		for m := range t.Methods() {
			methods = append(methods, m.Name()+strings.TrimPrefix(l.spell(at+"."+m.Name(), m.Type()), "func"))
		}
		return "interface{" + strings.Join(methods, "; ") + "}"
	default:
		return types.TypeString(t, l.path)
	}
}

func (l *lister) spellNamed(at string, t *types.Named) string {
	o := t.Obj()
	name := l.names[o]
	switch {
	case !l.isOurs(o):
		name, _, _ = strings.Cut(types.TypeString(t.Origin(), l.path), "[")
	case name == "":
		name = unnamed
		// A database is only ever handed in, and no other module can make one.
		if l.path(o.Pkg()) != "internal/sqldb" && !slices.Contains(l.entered, o) {
			l.entered = append(l.entered, o)
			l.members(at, t.Origin())
			l.entered = l.entered[:len(l.entered)-1]
		}
	}
	var arguments []string
	for argument := range t.TypeArgs().Types() {
		arguments = append(arguments, l.spell(fmt.Sprintf("%s[%d]", at, len(arguments)+1), argument))
	}
	if len(arguments) > 0 {
		name += "[" + strings.Join(arguments, ", ") + "]"
	}
	return name
}

func (l *lister) spellSignature(at string, t *types.Signature) string {
	text := "func(" + l.tuple(at+"(in%d)", t.Params())
	if t.Variadic() {
		text += "..."
	}
	if text += ")"; t.Results().Len() > 0 {
		text += " (" + l.tuple(at+"(out%d)", t.Results()) + ")"
	}
	return text
}

// tuple takes a place with a verb for the position.
func (l *lister) tuple(at string, t *types.Tuple) string {
	var parts []string
	for v := range t.Variables() {
		parts = append(parts, l.spell(fmt.Sprintf(at, len(parts)+1), v.Type()))
	}
	return strings.Join(parts, ", ")
}

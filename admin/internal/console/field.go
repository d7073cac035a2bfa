package console

import "slices"

// field is the data of the template "field": {{template "field" (.Form.Field "name" (t "Name")).Required}}.
type field struct {
	Name, Label, Value, Error string
	Type, Help, Example       string
	Completion                string
	IsRequired, HasFocus      bool
	Options                   []option
}

type option struct{ Value, Label string }

// Field starts a text field.
func (f *form) Field(name, label string) field {
	return field{Name: name, Label: label, Value: f.Values.Get(name), Error: f.Errors[name], Type: "text", Completion: "off"}
}

// As sets an input's type, or "textarea". A password is never written back.
func (f field) As(kind string) field {
	if f.Type = kind; kind == "password" {
		f.Value = ""
	}
	return f
}

// Among makes a choice from values, each followed by its label.
func (f field) Among(pairs ...string) field {
	for i := 0; i+1 < len(pairs); i += 2 {
		f.Options = append(f.Options, option{pairs[i], pairs[i+1]})
	}
	return f.From(f.Options)
}

// From makes a choice from options.
func (f field) From(options []option) field { f.Type, f.Options = "select", options; return f }

// OrAsTyped adds the present value to a choice that lacks it, so that saving keeps it.
func (f field) OrAsTyped() field {
	if f.Value != "" && !slices.ContainsFunc(f.Options, func(o option) bool { return o.Value == f.Value }) {
		f.Options = append(f.Options, option{f.Value, f.Value})
	}
	return f
}

// Suggests offers options, and still takes any text.
func (f field) Suggests(options []option) field { f.Options = options; return f }

// Hint adds a line below.
func (f field) Hint(text string) field { f.Help = text; return f }

// Like shows an example while it is empty.
func (f field) Like(example string) field { f.Example = example; return f }

// Completes tells the browser what it may fill in.
func (f field) Completes(token string) field { f.Completion = token; return f }

// Required has the browser insist on a value.
func (f field) Required() field { f.IsRequired = true; return f }

// Focused puts the cursor here.
func (f field) Focused() field { f.HasFocus = true; return f }

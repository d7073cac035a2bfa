package page

import "slices"

// Field is the data of the template "field": {{template "field" (.Form.Field "name" (t "Name")).Required}}.
type Field struct {
	Name, Label, Value, Error string
	Type, Help, Example       string
	Completion                string
	IsRequired, HasFocus      bool
	Options                   Options
}

// Field starts a text field.
func (f *Form) Field(name, label string) Field {
	return Field{Name: name, Label: label, Value: f.Values.Get(name), Error: f.Errors[name], Type: "text", Completion: "off"}
}

// As sets an input's type, or "textarea". A password is never written back.
func (f Field) As(kind string) Field {
	if f.Type = kind; kind == "password" {
		f.Value = ""
	}
	return f
}

// Among makes a choice from values, each followed by its label.
func (f Field) Among(pairs ...string) Field { return f.From(append(f.Options, OptionsOf(pairs...)...)) }

// From makes a choice from options.
func (f Field) From(options Options) Field { f.Type, f.Options = "select", options; return f }

// OrAsTyped adds the present value to a choice that lacks it, so that saving keeps it.
func (f Field) OrAsTyped() Field {
	if f.Value != "" && !slices.ContainsFunc(f.Options, func(o Option) bool { return o.Value == f.Value }) {
		f.Options = append(f.Options, Option{f.Value, f.Value})
	}
	return f
}

// Suggests offers options, and still takes any text.
func (f Field) Suggests(options Options) Field { f.Options = options; return f }

// Hint adds a line below.
func (f Field) Hint(text string) Field { f.Help = text; return f }

// Like shows an example while it is empty.
func (f Field) Like(example string) Field { f.Example = example; return f }

// Completes tells the browser what it may fill in.
func (f Field) Completes(token string) Field { f.Completion = token; return f }

// Required has the browser insist on a value.
func (f Field) Required() Field { f.IsRequired = true; return f }

// Focused puts the cursor here.
func (f Field) Focused() Field { f.HasFocus = true; return f }

// Option is one of a field's choices.
type Option struct{ Value, Label string }

// NewOption pairs a value with its label.
func NewOption(value, label string) Option { return Option{value, label} }

// Options are a field's choices, in order.
type Options []Option

// OptionsOf takes values, each followed by its label.
func OptionsOf(pairs ...string) (options Options) {
	for pair := range slices.Chunk(pairs, 2) {
		options = append(options, Option{pair[0], pair[1]})
	}
	return options
}

// Label returns the label of a value, or else the value.
func (options Options) Label(value string) string {
	if i := slices.IndexFunc(options, func(o Option) bool { return o.Value == value }); i >= 0 {
		return options[i].Label
	}
	return value
}

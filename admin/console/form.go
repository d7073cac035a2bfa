package console

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/redrain/redrain/admin"
)

const maxFormBytes = 4 << 20

// form is what someone has typed, and what is wrong with it. A page that is
// shown again with its form keeps the input and puts each error by its field.
type form struct {
	Values url.Values
	Errors map[string]string
	// Error is what belongs to no field.
	Error string
}

func newForm(values url.Values) *form { return &form{Values: values, Errors: map[string]string{}} }

// query returns the form of a GET.
func (v *visit) query() *form { return newForm(v.r.URL.Query()) }

// posted returns the form of a POST.
func (v *visit) posted() (*form, error) {
	v.r.Body = http.MaxBytesReader(v.w, v.r.Body, maxFormBytes)
	if err := v.r.ParseForm(); err != nil {
		return nil, &admin.Refusal{Code: "invalid_request", Detail: "the form is too large, or was cut off"}
	}
	return newForm(v.r.PostForm), nil
}

// Get returns a value without the spaces around it.
func (f *form) Get(name string) string { return strings.TrimSpace(f.Values.Get(name)) }

// wholeNumber is 0 for an empty field, and -1 for one that holds anything but a count.
func (f *form) wholeNumber(name string) int64 {
	n, err := strconv.ParseInt("0"+f.Get(name), 10, 64)
	if err != nil {
		return -1
	}
	return n
}

// reject shows a page again with a refusal on its form. Other errors pass through.
func (v *visit) reject(err error, f *form, template string, data any) error {
	refusal, ok := admin.AsRefusal(err)
	if !ok || refusal.Code == "forbidden" {
		return err
	}
	if f.Values.Has(refusal.Field) {
		f.Errors[refusal.Field] = v.sentence(refusal.Detail)
	} else {
		f.Error = v.sentence(refusal.Detail)
	}
	// Browsers log any other status as an error of the page, though it is an ordinary answer.
	return v.render(template, data)
}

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

package console

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/redrain/redrain/admin/internal/desk"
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
		return nil, brokenForm()
	}
	return newForm(v.r.PostForm), nil
}

func brokenForm() error {
	return &desk.Refusal{Code: "invalid_request", Detail: "the form is too large, or was cut off"}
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
	refusal, ok := desk.AsRefusal(err)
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

package console

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"

	"github.com/redrain/redrain/admin/internal/desk"
	"github.com/redrain/redrain/poi"
)

const sampleRowsListed = 5

type uploadPage struct {
	desk.UploadDetail
	Form *form
	// Problem and Warnings are worded for a page.
	Problem  string
	Warnings []string
	Effects  []poi.Effect
	Columns  []field
	Sample   []poi.SamplePoint
}

// uploadPage shows the stored settings if f is nil.
func (v *visit) uploadPage(f *form) (p uploadPage, err error) {
	if p.UploadDetail, err = v.desk.Upload(v.ctx, v.actor, v.ref()); err != nil {
		return p, err
	}
	p.Form, p.Problem, p.Warnings = cmp.Or(f, settingsForm(p.Settings)), v.uploadProblem(p.UploadDetail), v.uploadWarnings(p.Findings)
	p.Effects = effectsOf(p.Findings)
	if preview := p.Findings.Preview; preview != nil {
		p.Sample = preview.Sample[:min(len(preview.Sample), sampleRowsListed)]
		p.Columns = v.columnFields(p.Form, preview.Headers, p.Findings.Columns)
	}
	return p, nil
}

func showUpload(v *visit) error {
	p, err := v.uploadPage(nil)
	if err != nil {
		return err
	}
	return v.render("places-review", p)
}

func steerUpload(v *visit) error {
	f, err := v.posted()
	if err != nil {
		return err
	}
	var kept *form
	var refusal error
	switch f.Get("step") {
	case "confirm":
		turn, _ := strconv.ParseInt(f.Get("turn"), 10, 64) // no upload has turn 0, so that is refused
		_, refusal = v.desk.ConfirmUpload(v.ctx, v.actor, desk.UploadConfirmation{Ref: v.ref(), Turn: turn})
	case "cancel":
		_, refusal = v.desk.CancelUpload(v.ctx, v.actor, v.ref())
	default:
		kept = f
		_, refusal = v.desk.CorrectUpload(v.ctx, v.actor, desk.UploadCorrection{Ref: v.ref(), Settings: uploadSettings(f)})
	}
	if refusal == nil {
		return v.redirect("/places/uploads/"+url.PathEscape(v.ref().ID), "")
	}
	p, err := v.uploadPage(kept)
	if err != nil {
		return err
	}
	return v.reject(refusal, p.Form, "places-review", p)
}

// settingsForm undoes uploadSettings.
func settingsForm(s desk.UploadSettings) *form {
	values := url.Values{
		"set": {s.Set}, "order": {s.Order}, "datum": {s.Datum}, "sheet": {s.Sheet}, "encoding": {s.Encoding}, "column": {s.Column},
		"id_property": {s.IDProperty}, "name_property": {s.NameProperty}, "prize": {s.Campaign + "/" + s.Prize},
	}
	for name, on := range map[string]bool{"append": s.Append, "skip_invalid": s.SkipInvalid, "allow_shrink": s.AllowShrink} {
		if on {
			values.Set(name, "on")
		}
	}
	for pair := range strings.SplitSeq(s.Columns, ",") {
		role, column, _ := strings.Cut(pair, "=")
		values.Set("column-"+strings.TrimSpace(role), strings.TrimSpace(column))
	}
	return newForm(values)
}

// columnFields offers the file's columns by number, since headings may be blank or repeat.
func (v *visit) columnFields(f *form, headers []string, taken map[string]string) (fields []field) {
	if len(headers) == 0 {
		return nil
	}
	labels := []string{v.T("Point ID"), v.T("Name"), v.T("Latitude"), v.T("Longitude"), v.T("Both coordinates in one"), v.T("District ID")}
	for i, role := range columnRoles() {
		choice, automatic := f.Field("column-"+role, labels[i]), v.T("Automatic")
		if choice.Value == "" && taken != nil {
			automatic = v.T("Automatic: %s", cmp.Or(taken[role], v.T("no column")))
		}
		options := []option{{"", automatic}, {"-", v.T("no column")}}
		for column, header := range headers {
			options = append(options, option{strconv.Itoa(column + 1), strings.TrimSpace(v.T("Column %d", column+1) + " " + header)})
		}
		fields = append(fields, choice.From(options).OrAsTyped())
	}
	return fields
}

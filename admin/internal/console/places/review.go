package places

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/redrain/redrain/admin/internal/console/page"
	"github.com/redrain/redrain/admin/internal/uploads"
	"github.com/redrain/redrain/poi"
)

const sampleRowsListed = 5

type uploadPage struct {
	uploads.UploadDetail
	Form *page.Form
	// Problem and Warnings are worded for a page.
	Problem  string
	Warnings []string
	Effects  []poi.Effect
	Columns  []page.Field
	Sample   []poi.SamplePoint
}

// loadUpload shows the stored settings if f is nil.
func loadUpload(v *page.Visit, f *page.Form) (p uploadPage, err error) {
	if p.UploadDetail, err = v.Uploads.Get(v.Ctx, v.Actor, v.Ref()); err != nil {
		return p, err
	}
	p.Form, p.Problem, p.Warnings = cmp.Or(f, settingsForm(p.Settings)), uploadProblem(v, p.UploadDetail), uploadWarnings(v, p.Findings)
	p.Effects = effectsOf(p.Findings)
	if preview := p.Findings.Preview; preview != nil {
		p.Sample = preview.Sample[:min(len(preview.Sample), sampleRowsListed)]
		p.Columns = columnFields(v, p.Form, preview.Headers, p.Findings.Columns)
	}
	return p, nil
}

func showUpload(v *page.Visit) error {
	p, err := loadUpload(v, nil)
	if err != nil {
		return err
	}
	return v.Render("places-review", p)
}

func steerUpload(v *page.Visit) error {
	f := v.Form
	var kept *page.Form
	var refusal error
	switch f.Get("step") {
	case "confirm":
		turn, _ := strconv.ParseInt(f.Get("turn"), 10, 64) // no upload has turn 0, so that is refused
		_, refusal = v.Uploads.Confirm(v.Ctx, v.Actor, uploads.UploadConfirmation{Ref: v.Ref(), Turn: turn})
	case "cancel":
		_, refusal = v.Uploads.Cancel(v.Ctx, v.Actor, v.Ref())
	default:
		kept = f
		_, refusal = v.Uploads.Correct(v.Ctx, v.Actor, uploads.UploadCorrection{Ref: v.Ref(), Settings: uploadSettings(f)})
	}
	if refusal == nil {
		return v.Redirect("/places/uploads/"+url.PathEscape(v.Ref().ID), "")
	}
	p, err := loadUpload(v, kept)
	if err != nil {
		return err
	}
	return v.Reject(refusal, p.Form, "places-review", p)
}

// settingsForm undoes uploadSettings.
func settingsForm(s uploads.UploadSettings) *page.Form {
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
	return page.NewForm(values)
}

// columnFields offers the file's columns by number, since headings may be blank or repeat.
func columnFields(v *page.Visit, f *page.Form, headers []string, taken map[string]string) (fields []page.Field) {
	if len(headers) == 0 {
		return nil
	}
	labels := []string{v.T("Point ID"), v.T("Name"), v.T("Latitude"), v.T("Longitude"), v.T("Both coordinates in one"), v.T("District ID")}
	for i, role := range columnRoles() {
		choice, automatic := f.Field("column-"+role, labels[i]), v.T("Automatic")
		if choice.Value == "" && taken != nil {
			automatic = v.T("Automatic: %s", cmp.Or(taken[role], v.T("no column")))
		}
		options := page.OptionsOf("", automatic, "-", v.T("no column"))
		for column, header := range headers {
			options = append(options, page.NewOption(strconv.Itoa(column+1), strings.TrimSpace(v.T("Column %d", column+1)+" "+header)))
		}
		fields = append(fields, choice.From(options).OrAsTyped())
	}
	return fields
}

// importFlag finds what the readers of files say to someone at a terminal.
var importFlag = regexp.MustCompile(`--(?:columns(?: \w+=[^\s;]*[^\s;,])?|(?:order|datum|encoding|sheet|column|append|id-property|name-property|skip-invalid|allow-shrink)\b)`)

// withoutFlags names the page's own fields instead.
func withoutFlags(v *page.Visit, text string) string {
	labels := map[string]string{
		"columns": v.T("Columns"), "column": v.T("Column of the codes"), "order": v.T("Order of coordinates"), "datum": v.T("Coordinate system"),
		"encoding": v.T("Text encoding"), "sheet": v.T("Sheet"), "append": v.T("Add to its points"), "id-property": v.T("Property with the ID"),
		"name-property": v.T("Property with the name"), "skip-invalid": v.T("Leave out bad rows"), "allow-shrink": v.T("Even if most points go"),
	}
	return v.Sentence(importFlag.ReplaceAllStringFunc(text, func(flag string) string {
		name, _, _ := strings.Cut(flag[2:], " ")
		return "“" + labels[name] + "”"
	}))
}

// uploadProblem leaves bad rows to their table.
func uploadProblem(v *page.Visit, u uploads.UploadDetail) string {
	switch {
	case strings.Contains(u.Problem, "--skip-invalid") && u.Findings.BadRowCount > 0:
		return v.T("Some rows cannot be used. Mend the file and upload it again, or leave those rows out in the settings below.")
	case strings.Contains(u.Problem, "--allow-shrink"):
		return v.T("Without its bad rows, this file would remove most points of a set that is in use. Mend the file, or allow that in the settings below.")
	case u.Message.Code != "":
		return v.Say(u.Message)
	}
	return withoutFlags(v, u.Problem)
}

func effectsOf(found uploads.UploadFindings) []poi.Effect {
	switch {
	case found.POIs != nil:
		return found.POIs.Effects
	case found.Districts != nil:
		return found.Districts.Effects
	}
	return nil
}

func uploadWarnings(v *page.Visit, found uploads.UploadFindings) (worded []string) {
	var warnings []string
	effects := effectsOf(found)
	switch {
	case found.POIs != nil:
		warnings = found.POIs.Warnings
	case found.Districts != nil:
		warnings = found.Districts.Warnings
	case found.Codes != nil:
		warnings = found.Codes.Warnings
	}
	for _, warning := range warnings {
		switch {
		case slices.ContainsFunc(effects, func(e poi.Effect) bool { return e.String() == warning }): // they have their own table
		case found.POIs != nil && strings.HasPrefix(warning, "skipped "):
		case strings.Contains(warning, "in China and no datum"):
			worded = append(worded, v.T("These places are in China, and were read as GPS coordinates. If they come from Amap, Tencent or Baidu, choose that coordinate system below, or they will lie 500 m or more off."))
		case strings.Contains(warning, "had no id and got one"):
			worded = append(worded, v.T("Rows without an ID got one from their name and position, which changes when those do. If the file has IDs, choose their column below."))
		default:
			worded = append(worded, withoutFlags(v, warning))
		}
	}
	return worded
}

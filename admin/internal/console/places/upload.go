package places

import (
	"cmp"
	"io"
	"mime/multipart"
	"net/url"
	"strings"

	"github.com/redrain/redrain/admin/internal/campaigns"
	"github.com/redrain/redrain/admin/internal/console/page"
	"github.com/redrain/redrain/admin/internal/places"
	"github.com/redrain/redrain/admin/internal/rest"
	"github.com/redrain/redrain/admin/internal/uploads"
)

// The fields that come before the file.
const (
	maxUploadFields     = 20
	maxUploadFieldBytes = 1024
)

type uploadFormPage struct {
	places.SetList
	Kind     string
	Prizes   page.Options
	MaxBytes int64
	Form     *page.Form
}

func loadUploadForm(v *page.Visit, f *page.Form) (p uploadFormPage, err error) {
	p = uploadFormPage{Kind: cmp.Or(f.Get("kind"), "pois"), MaxBytes: uploads.MaxBytes, Form: f}
	switch p.Kind {
	case "pois":
		p.SetList, err = v.Places.Sets(v.Ctx, v.Actor)
	case "codes":
		var list campaigns.CodePrizeList
		list, err = v.Campaigns.CodePrizes(v.Ctx, v.Actor)
		for _, prize := range list.Prizes {
			p.Prizes = append(p.Prizes, page.NewOption(prize.Campaign+"/"+prize.Prize, prize.CampaignName+" · "+prize.PrizeName))
		}
	case "districts":
	default:
		err = page.ErrNotFound
	}
	return p, err
}

func showUploadForm(v *page.Visit) error {
	f := v.Query()
	f.Values.Set("prize", f.Get("campaign")+"/"+f.Get("prize"))
	p, err := loadUploadForm(v, f)
	if err != nil {
		return err
	}
	return v.Render("places-upload", p)
}

func receiveUpload(v *page.Visit) error {
	v.R.Body = rest.Stream(v.W, v.R, uploads.MaxBytes+page.MaxFormBytes)
	f, file, err := fieldsBeforeFile(v)
	if err != nil {
		return page.ErrBrokenForm
	}
	upload, refusal := v.Uploads.Add(v.Ctx, v.Actor, uploads.NewUpload{Kind: f.Get("kind"), Name: file.FileName(), UploadSettings: uploadSettings(f), File: file})
	if refusal == nil {
		return v.Redirect("/places/uploads/"+upload.ID, "")
	}
	_, _ = io.Copy(io.Discard, v.R.Body) // a browser shows no answer until it has sent everything, or cannot
	p, err := loadUploadForm(v, f)
	if err != nil {
		return err
	}
	return v.Reject(refusal, f, "places-upload", p)
}

// fieldsBeforeFile leaves the file unread, so that it can stream to disk.
func fieldsBeforeFile(v *page.Visit) (*page.Form, *multipart.Part, error) {
	parts, err := v.R.MultipartReader()
	if err != nil {
		return nil, nil, err
	}
	f := page.NewForm(url.Values{"file": {""}})
	for range maxUploadFields {
		part, err := parts.NextPart()
		if err != nil || part.FormName() == "file" {
			return f, part, err
		}
		value, err := io.ReadAll(io.LimitReader(part, maxUploadFieldBytes))
		if err != nil {
			return nil, nil, err
		}
		f.Values.Set(part.FormName(), string(value))
	}
	return nil, nil, multipart.ErrMessageTooLarge
}

func columnRoles() []string { return []string{"id", "name", "lat", "lng", "point", "district"} }

func uploadSettings(f *page.Form) uploads.UploadSettings {
	var columns []string
	for _, role := range columnRoles() {
		if chosen := f.Get("column-" + role); chosen != "" {
			columns = append(columns, role+"="+chosen)
		}
	}
	campaign, prize, _ := strings.Cut(f.Get("prize"), "/")
	return uploads.UploadSettings{
		Set: f.Get("set"), Append: f.Get("append") != "", SkipInvalid: f.Get("skip_invalid") != "", AllowShrink: f.Get("allow_shrink") != "",
		Columns: strings.Join(columns, ","), Order: f.Get("order"), Datum: f.Get("datum"), Sheet: f.Get("sheet"), Encoding: f.Get("encoding"),
		IDProperty: f.Get("id_property"), NameProperty: f.Get("name_property"), Campaign: campaign, Prize: prize, Column: f.Get("column"),
		Attributes: tickedAttributes(f), Where: typedConditions(f),
	}
}

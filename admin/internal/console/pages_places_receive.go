package console

import (
	"cmp"
	"io"
	"mime/multipart"
	"net/url"
	"strings"

	"github.com/redrain/redrain/admin/internal/desk"
	"github.com/redrain/redrain/admin/internal/rest"
)

// The fields that come before the file.
const (
	maxUploadFields     = 20
	maxUploadFieldBytes = 1024
)

type uploadFormPage struct {
	desk.SetList
	Kind     string
	Prizes   []option
	MaxBytes int64
	Form     *form
}

func (v *visit) uploadFormPage(f *form) (p uploadFormPage, err error) {
	p = uploadFormPage{Kind: cmp.Or(f.Get("kind"), "pois"), MaxBytes: desk.MaxUploadBytes, Form: f}
	switch p.Kind {
	case "pois":
		p.SetList, err = v.desk.Sets(v.ctx, v.actor)
	case "codes":
		var list desk.CodePrizeList
		list, err = v.desk.CodePrizes(v.ctx, v.actor)
		for _, prize := range list.Prizes {
			p.Prizes = append(p.Prizes, option{prize.Campaign + "/" + prize.Prize, prize.CampaignName + " · " + prize.PrizeName})
		}
	case "districts":
	default:
		err = notFound(v)
	}
	return p, err
}

func showUploadForm(v *visit) error {
	f := v.query()
	f.Values.Set("prize", f.Get("campaign")+"/"+f.Get("prize"))
	p, err := v.uploadFormPage(f)
	if err != nil {
		return err
	}
	return v.render("places-upload", p)
}

func receiveUpload(v *visit) error {
	v.r.Body = rest.Stream(v.w, v.r, desk.MaxUploadBytes+maxFormBytes)
	f, file, err := v.fieldsBeforeFile()
	if err != nil {
		return brokenForm()
	}
	upload, refusal := v.desk.AddUpload(v.ctx, v.actor, desk.NewUpload{Kind: f.Get("kind"), Name: file.FileName(), UploadSettings: uploadSettings(f), File: file})
	if refusal == nil {
		return v.redirect("/places/uploads/"+upload.ID, "")
	}
	_, _ = io.Copy(io.Discard, v.r.Body) // a browser shows no answer until it has sent everything, or cannot
	p, err := v.uploadFormPage(f)
	if err != nil {
		return err
	}
	return v.reject(refusal, f, "places-upload", p)
}

// fieldsBeforeFile leaves the file unread, so that it can stream to disk.
func (v *visit) fieldsBeforeFile() (*form, *multipart.Part, error) {
	parts, err := v.r.MultipartReader()
	if err != nil {
		return nil, nil, err
	}
	f := newForm(url.Values{"file": {""}})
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

func uploadSettings(f *form) desk.UploadSettings {
	var columns []string
	for _, role := range columnRoles() {
		if chosen := f.Get("column-" + role); chosen != "" {
			columns = append(columns, role+"="+chosen)
		}
	}
	campaign, prize, _ := strings.Cut(f.Get("prize"), "/")
	return desk.UploadSettings{
		Set: f.Get("set"), Append: f.Get("append") != "", SkipInvalid: f.Get("skip_invalid") != "", AllowShrink: f.Get("allow_shrink") != "",
		Columns: strings.Join(columns, ","), Order: f.Get("order"), Datum: f.Get("datum"), Sheet: f.Get("sheet"), Encoding: f.Get("encoding"),
		IDProperty: f.Get("id_property"), NameProperty: f.Get("name_property"), Campaign: campaign, Prize: prize, Column: f.Get("column"),
	}
}

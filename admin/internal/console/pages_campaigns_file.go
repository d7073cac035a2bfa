package console

import (
	"errors"
	"net/http"
	"strings"

	"github.com/redrain/redrain/admin/internal/desk"
	"github.com/redrain/redrain/config"
)

func showDraftFile(v *visit, p *draftPage) error {
	p.Tab = "file"
	p.Form.Values.Set("file", p.File)
	return v.render("draft-file", p)
}

func saveDraftFile(v *visit, p *draftPage) error {
	p.Tab = "file"
	stale, err := p.save(strings.ReplaceAll(p.Form.Values.Get("file"), "\r\n", "\n"))
	switch {
	case err != nil:
		return v.reject(err, p.Form, "draft-file", p)
	case stale:
		return v.render("draft-file", p)
	}
	return v.redirect(p.Path("file"), v.T("Saved to the draft."))
}

func uploadDraft(v *visit) error {
	f := newForm(nil)
	text, warnings, err := v.uploadedCampaign()
	if err != nil {
		f.Errors["file"] = v.sentence(err.Error())
		return v.listCampaigns(f)
	}
	draft, err := v.desk.AddDraft(v.ctx, v.actor, desk.NewDraft{File: string(text)})
	if refusal, refused := desk.AsRefusal(err); refused {
		f.Errors["file"] = v.sentence(refusal.Detail)
		return v.listCampaigns(f)
	}
	if err != nil {
		return err
	}
	return v.redirect(draftPath(draft.ID, "basics"), strings.Join(append([]string{v.T("The file is now a draft.")}, warnings...), "\n"))
}

// uploadedCampaign reads the form's only field. UTF-16 may take twice a file's bytes.
func (v *visit) uploadedCampaign() (text []byte, warnings []string, err error) {
	noFile := errors.New("choose a campaign file")
	v.r.Body = http.MaxBytesReader(v.w, v.r.Body, 3*config.MaxFileBytes)
	parts, err := v.r.MultipartReader()
	if err != nil {
		return nil, nil, noFile
	}
	part, err := parts.NextPart()
	if err != nil || part.FileName() == "" {
		return nil, nil, noFile
	}
	return config.ReadText(part, "")
}

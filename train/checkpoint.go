package train

import (
	"encoding/json"

	"github.com/wordloom/wordloom/train/internal/saved"
)

// Kind returns the kind of model of the run that would be resumed. It is empty if
// there is none, or the file cannot be read, which resuming then reports.
func (c Checkpoint) Kind() string {
	var identity struct {
		Kind string `json:"kind"`
	}
	if c.Resumes() {
		_ = json.Unmarshal([]byte(saved.Metadata(c.Path)["identity"]), &identity)
	}
	return identity.Kind
}

// IsFirstVersion reports whether the run that would be resumed has a checkpoint of version 1.
// It must go on with that version's words and rounds.
func (c Checkpoint) IsFirstVersion() bool {
	return c.Resumes() && saved.Metadata(c.Path)["version"] == saved.FirstVersion
}

package train

import (
	"encoding/json"
	"os"

	"github.com/edsrzf/mmap-go"

	"github.com/wordloom/wordloom/internal/tensors"
)

// Kind returns the kind of model of the run that would be resumed. It is empty if
// there is none, or the file cannot be read, which resuming then reports.
func (c Checkpoint) Kind() string {
	if !c.Resumes() {
		return ""
	}
	file, err := os.Open(c.Path)
	if err != nil {
		return ""
	}
	defer file.Close()
	data, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return ""
	}
	defer data.Unmap() //nolint:errcheck // it is read-only
	var identity struct {
		Kind string `json:"kind"`
	}
	if f, err := tensors.Parse(data); err == nil {
		_ = json.Unmarshal([]byte(f.Metadata["identity"]), &identity)
	}
	return identity.Kind
}

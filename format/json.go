package format

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/wordloom/wordloom/internal/lazy"
)

// jsonStart matches an object, or an array of them.
var jsonStart = lazy.Regexp(`\A\s*(\[\s*)?\{\s*"[^"\n]*"\s*:`)

// readJSON reads objects with a key and a vector, in an array or one after another.
func (b *builder) readJSON(in *input) error {
	b.format = jsonRows
	inArray := bytes.TrimSpace(in.head)[0] == '['
	rows := json.NewDecoder(in)
	if inArray {
		_, _ = rows.Token() // the bracket
	}
	for {
		if inArray && !rows.More() {
			if _, err := rows.Token(); err != nil {
				return b.jsonError(err)
			}
			inArray = false
		}
		var fields map[string]json.RawMessage
		err := rows.Decode(&fields)
		if errors.Is(err, io.EOF) && !inArray {
			return nil
		}
		if err != nil {
			return b.jsonError(err)
		}
		if err := b.addObject(fields); err != nil {
			return err
		}
	}
}

func (b *builder) jsonError(err error) error {
	return fmt.Errorf("row %d: the JSON is cut short or damaged (%s); copy it again, or correct the row", b.rows+1, err.Error())
}

func (b *builder) addObject(fields map[string]json.RawMessage) error {
	field := func(names []string) json.RawMessage {
		for _, name := range names {
			if value, ok := fields[name]; ok {
				return value
			}
		}
		return nil
	}
	key, list := field(keyNames), field(vectorNames)
	if key == nil || list == nil {
		return fmt.Errorf(`row %d of the JSON is not a key and a vector, as in {"word": "cat", "vector": [0.1, 0.2]}; the key may be named %s`,
			b.rows+1, strings.Join(keyNames, ", "))
	}
	var word string
	if json.Unmarshal(key, &word) != nil { // an id that is a number is kept as it is spelled
		word = string(key)
	}
	var vector []float32
	if json.Unmarshal(list, &vector) != nil || vector != nil && bytes.Contains(list, []byte("null")) {
		return fmt.Errorf("row %d (%.40q) has a vector that is not a list of finite numbers; correct or remove the row", b.rows+1, word)
	}
	return b.add([]byte(word), 0, vector)
}

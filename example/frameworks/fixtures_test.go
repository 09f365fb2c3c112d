package frameworks

import (
	"testing"

	"github.com/toolgen/toolgen/internal/testing/typefixtures"
)

// The fixtures have unions, recursive types and the limits of every number type.
func TestRoundTripOfTypeFixtures(t *testing.T) {
	t.Run("eino", func(t *testing.T) { roundTripEino(t, typefixtures.Tools()) })
	t.Run("genkit", func(t *testing.T) { roundTripGenkit(t, typefixtures.Tools()) })
	t.Run("fantasy", func(t *testing.T) { roundTripFantasy(t, typefixtures.Tools()) })
}

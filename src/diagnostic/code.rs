use super::Severity;

macro_rules! codes {
    ($($severity:ident { $($variant:ident = $name:literal,)* })*) => {
        /// What kind of mistake a diagnostic reports. The names are stable.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
        pub enum Code { $($(#[serde(rename = $name)] $variant,)*)* }

        impl Code {
            pub const ALL: &[Self] = &[$($(Self::$variant,)*)*];

            pub fn name(self) -> &'static str {
                match self { $($(Self::$variant => $name,)*)* }
            }

            pub fn severity(self) -> Severity {
                match self { $($(Self::$variant)|* => Severity::$severity,)* }
            }
        }
    };
}

codes! {
    Error {
        Unreadable = "unreadable",
        EmptyFile = "empty-file",
        Limit = "limit",
        StrayText = "stray-text",
        Unclosed = "unclosed",
        MissingColon = "missing-colon",
        MissingValue = "missing-value",
        MissingOperator = "missing-operator",
        UnexpectedText = "unexpected-text",
        ForeignSyntax = "foreign-syntax",
        BadNumber = "bad-number",
        UnknownBlock = "unknown-block",
        BadHeader = "bad-header",
        UnknownComponent = "unknown-component",
        UnknownKey = "unknown-key",
        UnknownName = "unknown-name",
        MisplacedVariable = "misplaced-variable",
        UnknownFunction = "unknown-function",
        ArgumentCount = "argument-count",
        MissingBlock = "missing-block",
        MissingKey = "missing-key",
        Repeated = "repeated",
        BadValue = "bad-value",
        OutOfRange = "out-of-range",
        BadPath = "bad-path",
        BadWeights = "bad-weights",
        BadOrder = "bad-order",
        BadDepth = "bad-depth",
        Recursion = "recursion",
        NotFinite = "not-finite",
        UnknownParameter = "unknown-parameter",
        BadCell = "bad-cell",
        BadImport = "bad-import",
        ImportCycle = "import-cycle",
        BadTable = "bad-table",
        BadWeightsFile = "bad-weights-file",
    }
    Warning {
        WeakComponent = "weak-component",
        ConstantComponent = "constant-component",
        LostToRounding = "lost-to-rounding",
        FadingPath = "fading-path",
        NoEmptyCells = "no-empty-cells",
        LosingLooksBetter = "losing-looks-better",
        CommentNotDivision = "comment-not-division",
        UnusedParameter = "unused-parameter",
        UnusedComponent = "unused-component",
        PrunedLines = "pruned-lines",
        UnknownCode = "unknown-code",
        NeverHolds = "never-holds",
        ValueForRank = "value-for-rank",
        OtherGame = "other-game",
        AvoidsEverything = "avoids-everything",
    }
    Note {
        TieBreaker = "tie-breaker",
    }
}

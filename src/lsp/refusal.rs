//! Why a request gets no result.

use augur::ide;
use lsp_server::{ErrorCode, ResponseError};

/// The result of a request.
pub type Answer<T> = Result<T, Refusal>;

pub struct Refusal {
    code: ErrorCode,
    pub message: String,
}

pub fn refusal(code: ErrorCode, message: impl Into<String>) -> Refusal {
    let message = message.into();
    Refusal { code, message }
}

impl From<ide::Error> for Refusal {
    fn from(error: ide::Error) -> Self {
        let code = match error {
            ide::Error::NotOpen(_) => ErrorCode::InvalidParams,
            // The request is well formed, but cannot be done. Editors show the message.
            ide::Error::TooLarge | ide::Error::Refused(_) => ErrorCode::RequestFailed,
        };
        refusal(code, error.to_string())
    }
}

impl From<Refusal> for ResponseError {
    fn from(refusal: Refusal) -> Self {
        Self {
            code: refusal.code as i32,
            message: refusal.message,
            data: None,
        }
    }
}

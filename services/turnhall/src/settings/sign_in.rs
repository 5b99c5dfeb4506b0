//! The flags of mail and of OpenID providers. Only accounts reads them.

use clap::Args;
use turnhall_accounts::{Outside, Provider, Smtp};

use crate::StartError;

#[derive(Args, Clone)]
pub struct SignIn {
    /// Where players' browsers find the site, such as https://play.example.org. Mail and providers need it
    #[arg(long, env = "TURNHALL_PUBLIC_URL", hide_env_values = true, value_name = "URL")]
    public_url: Option<String>,
    /// The mail server, as smtps://USER:PASSWORD@HOST or smtp://USER:PASSWORD@HOST?tls=required [default: no mail]
    #[arg(long, env = "TURNHALL_SMTP_URL", hide_env_values = true, value_name = "URL")]
    smtp_url: Option<String>,
    /// Who mail is from, such as "Turnhall <mail@example.org>"
    #[arg(long, env = "TURNHALL_MAIL_FROM", value_name = "ADDRESS")]
    mail_from: Option<String>,
    /// OpenID providers, separated by semicolons, each as name=NAME,issuer=URL,client-id=ID,client-secret=SECRET
    #[arg(long, env = "TURNHALL_OIDC_PROVIDERS", hide_env_values = true, value_name = "LIST")]
    oidc_providers: Option<String>,
}

impl SignIn {
    pub fn load(&self) -> Result<Outside, StartError> {
        let smtp = match (&self.smtp_url, &self.mail_from) {
            (None, _) => None,
            (Some(_), None) => return Err(StartError::flag("mail-from", "is needed with --smtp-url")),
            (Some(url), Some(from)) => {
                Some(Smtp::new(url, from).map_err(|(flag, problem)| StartError::flag(flag, problem))?)
            }
        };
        let mut providers = Vec::<Provider>::new();
        for text in self.oidc_providers.iter().flat_map(|list| list.split(';')).filter(|text| !text.trim().is_empty()) {
            let provider: Provider =
                text.parse().map_err(|problem: String| StartError::flag("oidc-providers", problem))?;
            if providers.iter().any(|other| other.name.eq_ignore_ascii_case(&provider.name)) {
                return Err(StartError::flag("oidc-providers", format!("names {} twice", provider.name)));
            }
            providers.push(provider);
        }
        // It is never taken from a request's `Host`, by which anyone could have a link to their own site mailed.
        let public_url = match self.public_url.as_deref().map(url::Url::parse) {
            None if smtp.is_none() && providers.is_empty() => String::new(),
            None => return Err(StartError::flag("public-url", "is needed with --smtp-url or --oidc-providers")),
            Some(Ok(url)) if matches!(url.scheme(), "http" | "https") && url.query().or(url.fragment()).is_none() => {
                url.as_str().trim_end_matches('/').to_owned()
            }
            Some(_) => return Err(StartError::flag("public-url", "must be like https://play.example.org")),
        };
        Ok(Outside { public_url, smtp, providers })
    }
}

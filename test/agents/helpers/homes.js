import {mkdirSync, writeFileSync} from 'node:fs';
import path from 'node:path';

export const write = (file, content) => {
  mkdirSync(path.dirname(file), {recursive: true});
  writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content, null, 2));
};

const key = 'made-up-key-for-the-scripted-model';

/** For each client: writes the settings of a user who is signed in and trusts `repo`, and gives its variables. */
export const homes = {
  claude({home, repo, url}, settings) {
    const folder = path.join(home, '.claude');
    write(path.join(folder, '.claude.json'), {
      hasCompletedOnboarding: true,
      hasSeenAutoDefaultNudge: true,
      customApiKeyResponses: {approved: [key.slice(-20)], rejected: []},
      projects: {[repo]: {hasTrustDialogAccepted: true}},
    });
    // The usual mode, auto, needs a real model to judge each action.
    const permissions = {defaultMode: 'default', ...settings?.permissions};
    write(path.join(folder, 'settings.json'), {...settings, permissions});
    return {
      CLAUDE_CONFIG_DIR: folder,
      ANTHROPIC_API_KEY: key,
      ANTHROPIC_BASE_URL: url,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    };
  },

  codex({home, repo, url}, settings = '') {
    const lines = [
      'model = "scripted"',
      'model_provider = "scripted"',
      'check_for_update_on_startup = false',
      settings,
      '[model_providers.scripted]',
      'name = "scripted"',
      `base_url = "${url}/v1"`,
      'wire_api = "responses"',
      'env_key = "SCRIPTED_API_KEY"',
      `[projects.${JSON.stringify(repo)}]`,
      'trust_level = "trusted"',
    ];
    write(path.join(home, '.codex', 'config.toml'), `${lines.join('\n')}\n`);
    return {SCRIPTED_API_KEY: key};
  },

  gemini({home, repo, url}, settings) {
    write(path.join(home, '.gemini', 'settings.json'), {
      security: {auth: {selectedType: 'gemini-api-key'}},
      general: {enableAutoUpdate: false, enableAutoUpdateNotification: false},
      privacy: {usageStatisticsEnabled: false},
      model: {name: 'gemini-2.5-pro'},
      ...settings,
    });
    write(path.join(home, '.gemini', 'trustedFolders.json'), {[repo]: 'TRUST_FOLDER'});
    return {GEMINI_API_KEY: key, GOOGLE_GEMINI_BASE_URL: url};
  },

  opencode({home, url}, settings) {
    const provider = {npm: '@ai-sdk/openai-compatible', options: {baseURL: `${url}/v1`, apiKey: key}, models: {m: {}}};
    write(path.join(home, '.config', 'opencode', 'opencode.json'), {
      autoupdate: false,
      model: 'scripted/m',
      provider: {scripted: provider},
      ...settings,
    });
    // It would otherwise wait minutes for a registry that it cannot reach.
    return {OPENCODE_DISABLE_MODELS_FETCH: '1', npm_config_offline: 'true', npm_config_fetch_retries: '0'};
  },
};

export default {files: ['test/agents/real/*.test.js'], timeout: '3m', concurrency: 2, serial: true};
